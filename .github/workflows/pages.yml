# Publishes the guide. First choose Settings > Pages > Source > GitHub Actions in the repository.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12 # the pandoc and the Chromium that the site is tested with
    timeout-minutes: 20
    steps:
      - run: >
          apt-get update -qq && apt-get install -qq -y --no-install-recommends
          make git ca-certificates pandoc chromium poppler-utils fonts-dejavu-core
      - uses: actions/checkout@v4
      - run: make guide
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/guide

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
