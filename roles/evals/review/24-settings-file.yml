before:
  app/settings.py: |
    import json


    def save(path, settings):
        with open(path, "w", encoding="utf-8") as file:
            json.dump(settings, file)
after:
  app/settings.py: |
    import json
    import os
    import tempfile


    def save(path, settings):
        text = json.dumps(settings)
        handle, draft = tempfile.mkstemp(dir=os.path.dirname(os.path.abspath(path)))
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, path)
        except BaseException:
            os.unlink(draft)
            raise
bugs: []
