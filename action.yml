name: whycert gate
description: Fail the build unless every claim about your ontologies and Datalog programs is verified
branding:
  icon: check-circle
  color: green

inputs:
  manifest:
    description: The manifest, or its folder
    default: whycert.toml
  check-only:
    description: If "true", build no prover, so that every claim needs a stored certificate
    default: "false"
  timeout:
    description: Seconds after which the remaining claims are undecided, and so fail
    default: "1800"

outputs:
  junit:
    description: The path of the JUnit XML report
    value: ${{ steps.build.outputs.reports }}/gate.xml
  sarif:
    description: The path of the SARIF report
    value: ${{ steps.build.outputs.reports }}/gate.sarif
  markdown:
    description: The path of the Markdown report
    value: ${{ steps.build.outputs.reports }}/gate.md

# Inputs reach the scripts through the environment, so that they are never run as code.
runs:
  using: composite
  steps:
    - id: build
      name: Build whycert
      shell: bash
      env:
        CHECK_ONLY: ${{ inputs.check-only }}
      run: |
        case "$CHECK_ONLY" in
          true) crate=check program=whycert-check ;;
          false) crate=cli program=whycert ;;
          *) echo '::error::check-only must be "true" or "false"'; exit 2 ;;
        esac
        cd "$GITHUB_ACTION_PATH" || exit
        cargo install --locked --path "$crate" --root "$RUNNER_TEMP/whycert"
        echo "program=$RUNNER_TEMP/whycert/bin/$program" >> "$GITHUB_OUTPUT"
        echo "reports=$(mktemp -d "$RUNNER_TEMP/gate.XXXXXX")" >> "$GITHUB_OUTPUT"
    - name: Check the claims
      shell: bash
      env:
        PROGRAM: ${{ steps.build.outputs.program }}
        REPORTS: ${{ steps.build.outputs.reports }}
        MANIFEST: ${{ inputs.manifest }}
        TIMEOUT: ${{ inputs.timeout }}
      run: |
        status=0
        "$PROGRAM" gate --github --timeout="$TIMEOUT" --junit "$REPORTS/gate.xml" \
          --sarif "$REPORTS/gate.sarif" --markdown "$REPORTS/gate.md" -- "$MANIFEST" || status=$?
        if [ -f "$REPORTS/gate.md" ]; then cat "$REPORTS/gate.md" >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
