season: winter
retries: 7
stable_only: yes
