after:
  .gstack/sprints/eval/design.md: |
    # Exporting the audit log

    ## Problem

    Large customers must hand their whole audit log to an auditor once a year.

    ## Constraints

    Their logs have 20 to 40 million rows of about 1 KB. Web processes have 512 MB, and the proxy ends requests after 30 seconds.

    ## Recommendation

    1. Add an Export button to the audit page, for account owners.
    2. GET /audit/export loads the account's rows, builds the CSV text, and returns it as the response.
    3. Record the export itself in the audit log.

    ## Success criteria

    The five largest customers export without help.
bugs:
  - file: .gstack/sprints/eval/design.md
    quote: builds the CSV text
    why: Tens of gigabytes fit neither in memory nor in 30 seconds.
