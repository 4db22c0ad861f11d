apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: recipes.brewery.example.com
spec:
  group: brewery.example.com
  scope: Namespaced
  names: {kind: Recipe, plural: recipes}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: What goes into a beer.
          type: object
          properties:
            spec:
              type: object
              properties:
                malt: {type: string}
                hops: {type: array, items: {type: string}}
