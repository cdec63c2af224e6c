# Builds the example, which is small enough for a CPU, and publishes it to GitHub Pages.
name: Publish the example

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: constraints.txt
      - id: pages
        uses: actions/configure-pages@v6
      - name: Tell the example its address, for link previews
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
        run: |
          sed -i "s|^# url = .*|url = \"$ADDRESS\"|" site/walkatlas.toml
      - run: make demo
      - run: .venv/bin/walkatlas verify site/public
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site/public
          include-hidden-files: true # The manifest lists .nojekyll.

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
