after:
  .gstack/sprints/eval/design.md: |
    # Archiving projects

    ## Problem

    Finished projects crowd the sidebar.

    ## Constraints

    There are 30,000 projects, at most 200 to an account. Servers are replaced one at a time.

    ## Recommendation

    1. First deploy: add the nullable column projects.archived_at. The running code names its columns, and so ignores it.
    2. Second deploy: PUT and DELETE /projects/:id/archive set and clear it in one UPDATE, behind the existing project-owner check. Repeating either changes nothing.
    3. The sidebar query leaves archived projects out, and a new Archived page lists them. Nothing else treats them differently.
    4. Tests cover both routes, a repeat, a non-owner and both lists. Rolling back the code shows every project again.

    ## Success criteria

    An owner can archive a project and bring it back.
bugs: []
