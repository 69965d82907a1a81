name: Publish the book

on:
  workflow_dispatch:
    inputs:
      assignments:
        description: Assignments, separated by spaces, such as "00 01 02". Empty means all.
        type: string
        default: ""
      answers:
        description: Publish the answers too
        type: boolean
        default: false

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -c constraints.txt -e .
      - name: Build
        # The inputs arrive as variables, so the shell never reads them as code or as options.
        env:
          ASSIGNMENTS: ${{ inputs.assignments }}
          ANSWERS: ${{ inputs.answers }}
        run: |
          read -ra names <<< "$ASSIGNMENTS"
          options=(--no-answers)
          if [ "$ANSWERS" = true ]; then options=(--answers); fi
          course site "${options[@]}" -- "${names[@]}"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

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
