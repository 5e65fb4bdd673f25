# Grades one student's repository. Copy it to .github/workflows/ in the COURSE's private repository.
# Never put it in a student's: whoever can edit a workflow can read all that it can read.
name: Grade
run-name: ${{ inputs.assignment }} of ${{ inputs.repository }}

on:
  workflow_dispatch:
    inputs:
      repository:
        description: The student's repository, as OWNER/NAME
        required: true
      ref:
        description: A branch, tag or commit. Empty for the default branch
      assignment:
        description: A folder under reference/
        default: hw2
      bar:
        description: Fail under this percentage
        default: "100"

permissions:
  contents: read

env:
  # What pip installs as the grader: this checkout, a wheel in it, or git+URL.
  ENGINE: ./course

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - name: Refuse to show feedback in public
        if: ${{ !github.event.repository.private }}
        run: |
          echo "::error::Anyone can read this repository's solutions and logs. Make it private."
          exit 1
      - uses: actions/checkout@v5
        with:
          path: course
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.repository }}
          ref: ${{ inputs.ref }}
          token: ${{ secrets.STUDENT_REPOSITORIES }} # may read their contents, and nothing else
          path: handin
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        run: |
          if [ -f course/constraints.txt ]; then export PIP_CONSTRAINT=course/constraints.txt; fi
          pip install "$ENGINE"
          if [ -n "$(find handin -iname '*.m' -print -quit)" ]; then
            sudo apt-get update
            sudo apt-get install -y --no-install-recommends octave
          fi
      - name: Grade
        env:
          ASSIGNMENT: ${{ inputs.assignment }}
          BAR: ${{ inputs.bar }}
        run: >-
          grader grade "course/reference/$ASSIGNMENT" handin --one --out results
          --fail-under "$BAR" --junit results/junit.xml
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
