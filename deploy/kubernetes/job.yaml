# One job, on a cluster that the Dask operator starts for it. See docs/deployment.md.
apiVersion: kubernetes.dask.org/v1
kind: DaskJob
metadata:
  name: wsd
spec:
  job:
    spec:
      restartPolicy: Never
      containers:
        - name: client
          image: &image wsd-dask:0.2.0 # where you pushed it
          args:
            - cluster.sh
            - client
            - run
            - /opt/wsd-dask/jobs/discovery.toml
            - --set=corpus=/data/corpus
            - --set=words=bank
            - --scheduler=tls://wsd-scheduler:8786
            - --wait=600
          resources:
            requests: { cpu: 500m, memory: 2Gi }
          volumeMounts: &mounts
            - { name: data, mountPath: /data }
            - { name: tls, mountPath: /tls, readOnly: true }
      # The operator starts the client and the scheduler at the same time.
      initContainers:
        - name: await-scheduler
          image: *image
          args: [bash, -c, "until (: </dev/tcp/wsd-scheduler/8786); do sleep 2; done"]
      automountServiceAccountToken: false
      securityContext: &user
        runAsNonRoot: true
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      volumes: &volumes
        - name: data
          persistentVolumeClaim: { claimName: wsd-data }
        - name: tls
          secret: { secretName: wsd-tls, defaultMode: 288 } # 0440

  cluster:
    spec:
      worker:
        replicas: 4
        spec:
          containers:
            - name: worker
              image: *image
              args:
                - cluster.sh
                - worker
                - tls://wsd-scheduler:8786
                - --name=$(DASK_WORKER_NAME)
                - --nworkers=1
                - --memory-limit=4GB
              resources:
                requests: { cpu: "1", memory: 4Gi }
                limits: { memory: 4Gi }
              volumeMounts: *mounts
          automountServiceAccountToken: false
          securityContext: *user
          volumes: *volumes

      scheduler:
        spec:
          containers:
            - name: scheduler
              image: *image
              args: [cluster.sh, scheduler, --host=0.0.0.0]
              ports:
                - { name: tcp-comm, containerPort: 8786, protocol: TCP }
              resources:
                requests: { cpu: "1", memory: 2Gi }
              volumeMounts: *mounts
          automountServiceAccountToken: false
          securityContext: *user
          volumes: *volumes
        service:
          type: ClusterIP
          selector:
            dask.org/cluster-name: wsd
            dask.org/component: scheduler
          ports:
            - { name: tcp-comm, port: 8786, targetPort: tcp-comm, protocol: TCP }
