# One miner on each node that has a GPU. Put in your image, and make the secret from a config file:
#
#     kubectl create secret generic warpminer --from-file=warpminer.conf
#
# The file needs "http": "0.0.0.0:4080" and an "http-read-token", which Prometheus must send as its bearer token.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: warpminer
spec:
  selector:
    matchLabels: {app: warpminer}
  template:
    metadata:
      labels: {app: warpminer}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "4080"
        prometheus.io/path: /metrics
    spec:
      nodeSelector:
        nvidia.com/gpu.present: "true"
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
      containers:
        - name: warpminer
          image: YOUR_REGISTRY/warpminer
          args: [--config, /etc/warpminer/warpminer.conf, --worker, $(NODE)]
          env:
            - name: NODE
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
          ports:
            - {name: http, containerPort: 4080}
          resources:
            limits:
              nvidia.com/gpu: 1 # the cards of one node
          readinessProbe:
            httpGet: {path: /health, port: http}
          # A restart cures no pool, so this asks only whether the miner answers.
          livenessProbe:
            exec: {command: [warpminer, ctl, status]}
            initialDelaySeconds: 60
            periodSeconds: 60
            timeoutSeconds: 20
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/warpminer, readOnly: true}
            - {name: state, mountPath: /var/lib/warpminer}
      volumes:
        - name: config
          secret: {secretName: warpminer, defaultMode: 0440}
        # This outlives a restart, but not the pod. For solo mining or a ledger, take a hostPath that user 10001 owns.
        - name: state
          emptyDir: {}
