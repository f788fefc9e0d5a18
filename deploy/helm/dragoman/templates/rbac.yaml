{{- $name := printf "%s-worker" (include "dragoman.name" .) }}
{{- $labels := include "dragoman.labels" (list . "worker") }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
rules:
  # To see whether a release is rolled out.
  - {apiGroups: [apps], resources: [deployments], resourceNames: [{{ $name }}], verbs: [get]}
  # To launch and watch runners, and to withdraw one that cannot start.
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, delete]}
  # To say why a runner died or cannot start, and to check a worker's own image.
  - {apiGroups: [""], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
