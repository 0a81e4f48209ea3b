after:
  .gstack/sprints/eval/design.md: |
    # Display names

    ## Problem

    The column users.name is used for both legal and display names, which confuses every new engineer.

    ## Constraints

    Twelve web servers are replaced one at a time, over about 20 minutes. Every request loads the user. No downtime is allowed.

    ## Recommendation

    1. Change the model and the four queries that read the column.
    2. Before the servers roll, the deploy runs a migration that renames users.name to users.display_name.
    3. Update the fixtures and the admin search.

    ## Success criteria

    No code refers to users.name.
bugs:
  - file: .gstack/sprints/eval/design.md
    quote: renames users.name to users.display_name
    why: Servers that still run the old code fail on every request for up to 20 minutes.
