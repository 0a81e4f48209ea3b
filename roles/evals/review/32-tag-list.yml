before:
  app/tags.py: |
    def clean_tags(tags):
        result = []
        for tag in tags:
            tag = tag.strip().lower()
            if tag and tag not in result:
                result.append(tag)
        return result
after:
  app/tags.py: |
    def clean_tags(tags):
        cleaned = (tag.strip().lower() for tag in tags)
        return list(dict.fromkeys(tag for tag in cleaned if tag))
bugs: []
