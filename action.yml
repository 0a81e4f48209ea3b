name: gstack
description: Reruns the checks in gstack.yml and decides the merge gate, under the base branch's policy.
branding:
  icon: check-square
  color: green

inputs:
  mode:
    description: >-
      all runs the checks and decides in one step. To keep secrets from the change's code, use run in one
      job and verify in another. plan lists the pieces of work for a matrix.
    default: all
  token:
    description: Reads approvals. With pull-requests write, it also keeps a comment up to date.
    default: ${{ github.token }}
  piece:
    description: For run, one entry of what plan lists. Without it, every check that runs the change's code.
  shards:
    description: For plan, the most parts that one QA run or review is split into.
    default: "4"
  needs:
    description: For verify, the earlier jobs as toJSON(needs) gives them.
  results:
    description: The folder that run writes its results to, and verify reads. Defaults to gstack-results in the runner's temporary folder.
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"

outputs:
  open:
    description: true when the merge gate is open, else false.
    value: ${{ steps.gstack.outputs.open }}
  blocking:
    description: The checks that keep the gate closed, as a JSON list.
    value: ${{ steps.gstack.outputs.blocking }}
  reports:
    description: The folder that holds the four files below.
    value: ${{ steps.gstack.outputs.reports }}
  json:
    description: The path of the verdict, as gstack ci --json prints it.
    value: ${{ steps.gstack.outputs.json }}
  sarif:
    description: The path of the findings in SARIF 2.1.0.
    value: ${{ steps.gstack.outputs.sarif }}
  junit:
    description: The path of the checks and findings in JUnit XML.
    value: ${{ steps.gstack.outputs.junit }}
  html:
    description: The path of the report, with its screenshots.
    value: ${{ steps.gstack.outputs.html }}
  checks:
    description: From plan, a JSON list of the pieces that run the change's code.
    value: ${{ steps.gstack.outputs.checks }}
  reviews:
    description: From plan, a JSON list of the pieces that need a reviewer's key.
    value: ${{ steps.gstack.outputs.reviews }}

runs:
  using: composite
  steps:
    # In the action's own folder, where npm sees nothing of the change, such as its .npmrc.
    - name: Build gstack
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/gstack.cjs ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
          node scripts/build.mjs
        fi
    - name: Run gstack
      id: gstack
      shell: bash
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PIECE: ${{ inputs.piece }}
        INPUT_SHARDS: ${{ inputs.shards }}
        INPUT_NEEDS: ${{ inputs.needs }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_COMMENT: ${{ inputs.comment }}
      run: node "$GITHUB_ACTION_PATH/dist/gstack.cjs" action
