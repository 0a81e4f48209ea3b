after:
  .gstack/sprints/eval/design.md: |
    # Automatic renewals

    ## Problem

    Support renews about 900 subscriptions a day by hand.

    ## Constraints

    The payment provider's API takes up to 40 seconds at busy times. Our HTTP client gives up after 10.

    ## Recommendation

    1. A nightly job selects the subscriptions that end today.
    2. For each, it calls POST /charges with the saved card and the amount, and on a timeout sends the call again, up to three times.
    3. On success it moves the end date on by a month and mails a receipt.
    4. After a decline it mails a link for updating the card.

    ## Success criteria

    No renewal is made by hand in March.
bugs:
  - file: .gstack/sprints/eval/design.md
    quote: on a timeout sends the call again
    why: A call that timed out may have succeeded; with no idempotency key the card is charged up to four times.
