apiVersion: v1
kind: Secret
metadata: {name: admin}
stringData: {password: change-me}
---
apiVersion: queues.example.com/v1
kind: Broker
metadata: {name: shop}
spec:
  adminPassword: {name: admin, key: password}
---
apiVersion: queues.example.com/v1
kind: Queue
metadata: {name: orders}
spec:
  brokerRef: {name: shop}
  overflowQueue: late-orders
---
apiVersion: queues.example.com/v1
kind: Queue
metadata: {name: late-orders}
spec:
  brokerRef: {name: shop}
---
apiVersion: queues.example.com/v1
kind: Worker
metadata: {name: billing}
spec:
  image: registry.example.com/billing:1.0
  inputs:
    - name: orders
    - {kind: Queue, name: late-orders}
