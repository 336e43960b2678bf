secret: refinery
kafka: {bootstrapServers: "localhost:9092"}
registry: {url: "http://localhost:8081"}
