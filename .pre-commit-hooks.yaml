# Both run on every commit, since any file may be an import or hold facts.
- id: whycert-gate
  name: whycert gate
  description: Every claim in whycert.toml holds. Needs whycert on the path.
  entry: whycert gate --quiet
  language: system
  pass_filenames: false
  always_run: true
- id: whycert-check-gate
  name: whycert-check gate
  description: Stored certificates prove every claim in whycert.toml. Needs whycert-check on the path.
  entry: whycert-check gate --quiet
  language: system
  pass_filenames: false
  always_run: true
