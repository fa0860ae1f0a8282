# The job's pods accept connections from each other alone.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: wsd
spec:
  podSelector: &pods
    matchLabels:
      dask.org/cluster-name: wsd
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: *pods
