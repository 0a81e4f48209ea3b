before:
  app/events.py: |
    def store_events(db, lines):
        events = [parse(line) for line in lines]
        for event in events:
            db.insert(event)
after:
  app/events.py: |
    def store_events(db, lines):
        events = (parse(line) for line in lines)
        if any(event.version > 2 for event in events):
            raise ValueError("unsupported event version")
        for event in events:
            db.insert(event)
bugs:
  - file: app/events.py
    quote: if any(event.version > 2
    why: The test uses the generator up, so nothing is stored.
