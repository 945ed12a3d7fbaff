# Publishes the kata to GitHub Pages. First choose Settings > Pages > Source: GitHub Actions.
name: Site

on:
  push:
    branches: [main]
    paths-ignore: ["exercises/**"]
  workflow_dispatch:

permissions:
  contents: read

concurrency: site

jobs:
  build:
    # A learner's fork has no Pages, and should not turn red for it.
    if: github.event.repository.has_pages || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install .
      - run: kata site --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
