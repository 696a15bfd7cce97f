# For teams with their own Prefect. See docs/deploy.md; `citewatch serve` needs none of this.
name: citewatch

# The worker runs the citewatch that is installed beside it, so there is no code to build or pull.
build: null
push: null
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "."

deployments:
  - name: default
    description: Research a question, and answer only with what exact quotes support.
    entrypoint: citewatch.flows.research.research
    work_pool:
      name: citewatch

  - name: default
    description: Ask the same questions of many rows, with an exact quote for each cell.
    entrypoint: citewatch.flows.table.table
    work_pool:
      name: citewatch

  - name: default
    description: Write a brief in sections, with an exact quote for each sentence.
    entrypoint: citewatch.flows.brief.brief
    work_pool:
      name: citewatch

  # One for each [[watch]] in the worker's settings:
  #
  # - name: python-eol
  #   entrypoint: citewatch.flows.watch.watch
  #   parameters: {name: python-eol}
  #   schedules: [{cron: "0 8 * * MON", timezone: Asia/Tokyo}]
  #   concurrency_limit: {limit: 1, collision_strategy: CANCEL_NEW}
  #   work_pool:
  #     name: citewatch
