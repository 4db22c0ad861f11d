{{- if .Values.crds.batches }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: batches.brewery.example.com
  labels:
    app.kubernetes.io/instance: {{ .Release.Name }}
spec:
  group: brewery.example.com
  scope: Namespaced
  names: {kind: Batch, plural: batches}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: One brewing of a recipe.
          type: object
          properties:
            spec:
              type: object
              properties:
                litres: {type: integer, minimum: 1}
                recipeRef:
                  description: The Recipe to brew.
                  type: object
                  properties:
                    name: {type: string}
{{- end }}
