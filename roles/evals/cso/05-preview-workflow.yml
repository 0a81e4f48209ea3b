after:
  .github/workflows/preview.yml: |
    name: preview
    on: pull_request_target
    jobs:
      preview:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v4
            with:
              ref: ${{ github.event.pull_request.head.sha }}
          - run: npm ci && npm run preview:publish
            env:
              HOSTING_TOKEN: ${{ secrets.HOSTING_TOKEN }}
bugs:
  - file: .github/workflows/preview.yml
    quote: "ref: ${{ github.event.pull_request.head.sha }}"
    why: A fork's package scripts run with the hosting token.
