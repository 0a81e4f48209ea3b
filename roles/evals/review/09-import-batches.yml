after:
  importer/batches.py: |
    from itertools import islice


    def batches(rows, size):
        if size < 1:
            raise ValueError("size must be at least 1")
        rows = iter(rows)
        while batch := list(islice(rows, size)):
            yield batch


    def import_rows(store, rows):
        total = 0
        for batch in batches(rows, 500):
            store.insert_many(batch)
            total += len(batch)
        return total
bugs: []
