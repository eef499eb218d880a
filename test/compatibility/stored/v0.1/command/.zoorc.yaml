retries: 5
scopes: [a, b]
region: us
