after:
  .gstack/sprints/eval/design.md: |
    # Remember the sort order

    ## Problem

    People sort the file list again on every visit.

    ## Constraints

    Browser only. Losing the preference is harmless.

    ## Recommendation

    1. When the order changes, write its name to localStorage, ignoring any error.
    2. On load, use the stored name if it is one of the three known orders, and otherwise sort by name.
    3. Unit tests cover a known name, an unknown one, none, and storage that throws. One browser test sorts and reloads.

    ## Success criteria

    The order survives a reload.
bugs: []
