# Copy this to .github/workflows/, and put whycert's repository and a commit in place of the capitals.
name: Claims
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: gate
        uses: OWNER/whycert@COMMIT
        with:
          manifest: whycert.toml
      - if: ${{ !cancelled() && steps.gate.outputs.junit }}
        uses: actions/upload-artifact@v4
        with:
          name: gate
          path: |
            ${{ steps.gate.outputs.junit }}
            ${{ steps.gate.outputs.sarif }}
            ${{ steps.gate.outputs.markdown }}
