id: swallowed-error
language: javascript
severity: medium
inTests: low
message: An error is dropped without a word.
fix: Handle it, or say in a comment why it does not matter.
keywords: [catch]
rule:
  any:
    - kind: catch_clause
      has: { field: body, regex: '^\{\s*\}$' }
    - kind: arguments
      regex: ^\((\(\w*\)|\w+)\s*=>\s*\{\s*\}\)$
      follows: { regex: '\.catch$' }
examples:
  bad:
    - try { save() } catch (error) {}
    - save().catch(() => {})
  good:
    - try { save() } catch (error) { log(error) }
    - try { unlink(file) } catch { /* It is gone already. */ }
