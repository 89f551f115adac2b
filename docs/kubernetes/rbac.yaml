# All that `apportion connect` needs. It can read these kinds, and write nothing.
apiVersion: v1
kind: Namespace
metadata:
  name: apportion
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: connector
  namespace: apportion
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: apportion-connector
rules:
  - apiGroups: [""]
    resources: [limitranges, namespaces, nodes, pods, resourcequotas]
    verbs: [list, watch]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes, pods]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: apportion-connector
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: apportion-connector
subjects:
  - kind: ServiceAccount
    name: connector
    namespace: apportion
