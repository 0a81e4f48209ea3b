after:
  .gstack/sprints/eval/design.md: |
    # Choosing a seat

    ## Problem

    Buyers want to pick their seats, and today get whichever is next.

    ## Constraints

    Popular shows sell 2,000 seats in the first minute, across six servers. PostgreSQL runs at its default isolation level.

    ## Recommendation

    1. Add a table bookings(id, show_id, seat, buyer_id), with an index on buyer_id.
    2. The seat map lists the seats that have no booking.
    3. On Buy, select any booking for that seat; if there is none, insert one and take payment.
    4. If payment fails, delete the booking.

    ## Success criteria

    Nine in ten buyers pick a seat, and no seat is sold twice.
bugs:
  - file: .gstack/sprints/eval/design.md
    quote: if there is none, insert one
    why: Two buyers both see no booking; nothing makes (show_id, seat) unique.
