apiVersion: v2
name: refinery
description: Visual data preparation that runs continuously on Kafka
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
