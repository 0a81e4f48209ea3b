id: html-injection
language: python
severity: { request: critical, built: high }
inTests: low
message: A value goes into HTML without being escaped.
fix: Pass it to a template, or escape it first.
safe: escape|^esc$|sanitiz|encode|purify|clean|^render|html$
trusted: html$|markup$|svg$|^icon$|^count$
text: <\/?[a-z]
keywords: [mark_safe, Markup, render_template_string, Response, make_response, request.]
rule:
  any:
    - kind: call
      all:
        - has:
            {
              field: function,
              regex: '(^|\.)(mark_safe|Markup|render_template_string|HttpResponse|HTMLResponse|make_response)$',
            }
        - has: { field: arguments, has: { nthChild: 1, pattern: $VALUE } }
    - kind: return_statement
      has: { pattern: $VALUE }
      inside:
        { kind: decorated_definition, stopBy: end, has: { kind: decorator, regex: '\.(route|get|post)\(' } }
examples:
  bad:
    - mark_safe(f"<b>{name}</b>")
    - |
      @app.route("/")
      def hello():
          return "<h1>" + request.args["name"] + "</h1>"
  good:
    - mark_safe(f"<b>{escape(name)}</b>")
    - Markup("<b>{}</b>").format(name)
