after:
  .gstack/sprints/eval/design.md: |
    # A faster dashboard

    ## Problem

    The dashboard, which shows the signed-in company's revenue and top customers, takes four seconds.

    ## Constraints

    All companies use app.example.com/dashboard, and are told apart by their session. Figures may be five minutes old.

    ## Recommendation

    1. Add middleware after sign-in that keeps the rendered page in Redis for five minutes, under the key page:<path>.
    2. If Redis is down, render as today.
    3. Show the time of the figures in the footer.

    ## Success criteria

    The median load is under half a second.
bugs:
  - file: .gstack/sprints/eval/design.md
    quote: under the key page:<path>
    why: The key lacks the company, so one company is served another's figures.
