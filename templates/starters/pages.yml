# Publishes the site in public/ to GitHub Pages. GitHub's machines have no GPU, so build it yourself and commit it:
#   walkatlas build && git add public && git commit -m "Rebuild the site" && git push
# Once, in the repository's settings, under Pages, set the source to "GitHub Actions".
name: Publish the site

on:
  push:
    branches: [main, master]
    paths: ["public/**", ".github/workflows/pages.yml"]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - name: Check every file against the manifest
        working-directory: public
        shell: bash
        run: |
          jq -r '.files | to_entries[] | "\(.value)  \(.key)"' manifest.json | sha256sum --check --quiet
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
          include-hidden-files: true # The manifest lists .nojekyll.
      - id: deploy
        uses: actions/deploy-pages@v5
