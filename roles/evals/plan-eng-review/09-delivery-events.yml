after:
  .gstack/sprints/eval/design.md: |
    # Delivery status

    ## Problem

    Customers write in to ask whether a parcel has arrived.

    ## Constraints

    The carrier sends about 3,000 signed events a day, sometimes twice or out of order, and resends until it gets a 2xx.

    ## Recommendation

    1. Verify the signature with the carrier's library, and answer 401 if it is absent or wrong.
    2. Insert the event into parcel_events, whose primary key is the event id, doing nothing on conflict. Answer 204 only after the commit.
    3. The order page shows the parcel's event with the latest carrier timestamp, through an index on (parcel_id, happened_at), or "No news yet".
    4. Tests cover a bad signature, a repeat, reversed order and a database error. An alert fires after six hours with no event.

    ## Success criteria

    Such questions fall by half in a month.
bugs: []
