# Grades the exercises on every push.
# Whoever can push can edit this file too, so the grade is feedback, not proof.
name: Grade

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install the grader and its sandbox
        env:
          REQUIREMENT: REQUIREMENT_HERE
        run: |
          sudo apt-get update -q && sudo apt-get install -qy bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          pip install "$REQUIREMENT"
      - name: Grade
        run: kata grade WORK_HERE --isolation sandbox --format github
