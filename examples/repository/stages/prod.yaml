stage: prod
most: 500
