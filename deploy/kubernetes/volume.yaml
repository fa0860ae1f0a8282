# Corpora and results, which every pod sees as /data.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: wsd-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 100Gi
