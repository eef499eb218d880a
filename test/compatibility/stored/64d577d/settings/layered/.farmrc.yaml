profile: work
profiles:
  work:
    host: https://work.farm.invalid
    token: made-up-token
