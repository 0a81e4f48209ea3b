after:
  jobs/cleanup.py: |
    def remove_old_drafts(db):
        """Removes drafts and rejected posts that nobody has touched for 90 days."""
        return db.execute(
            "DELETE FROM posts "
            "WHERE state = 'draft' OR state = 'rejected' "
            "AND updated_at < now() - interval '90 days'"
        ).rowcount
bugs:
  - file: jobs/cleanup.py
    quote: WHERE state = 'draft' OR
    why: AND binds before OR, so every draft is deleted, however new.
