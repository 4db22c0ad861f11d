# The CRDs of a made-up operator, which runs queues and the workers that read them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: brokers.queues.example.com
spec:
  group: queues.example.com
  names: {kind: Broker, plural: brokers}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                replicas: {type: integer}
                storageClassName: {type: string}
                adminPassword:
                  type: object
                  description: Where the administrator's password is kept.
                  properties:
                    name: {type: string}
                    key: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.queues.example.com
spec:
  group: queues.example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                brokerRef:
                  type: object
                  properties:
                    name: {type: string}
                overflowQueue:
                  type: string
                  description: Takes the messages that do not fit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workers.queues.example.com
spec:
  group: queues.example.com
  names: {kind: Worker, plural: workers}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                image: {type: string}
                serviceAccountName: {type: string}
                inputs:
                  type: array
                  description: What the worker reads. A Broker stands for all of its queues.
                  items:
                    type: object
                    required: [name]
                    properties:
                      kind: {type: string, enum: [Queue, Broker], default: Queue}
                      name: {type: string}
