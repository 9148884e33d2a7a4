# Three nodes on a PostgreSQL that you provide. They need the Secret `holdfast`: docs/deploying.md makes it.

# For callers. It has only the nodes that can sell.
apiVersion: v1
kind: Service
metadata:
  name: holdfast
spec:
  selector: {app.kubernetes.io/name: holdfast}
  ports:
    - {name: http, port: 7480, targetPort: http}
    - {name: resp, port: 7479, targetPort: resp}
---
# Gives each node the name that its peers dial, such as holdfast-0.holdfast-nodes.
apiVersion: v1
kind: Service
metadata:
  name: holdfast-nodes
spec:
  clusterIP: None
  # A node is not ready until it has linked to the others.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: holdfast}
  ports:
    - {name: cluster, port: 7481, targetPort: cluster}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: holdfast
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: holdfast}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: holdfast
spec:
  serviceName: holdfast-nodes
  replicas: 3
  # Nodes may start in any order. An update still replaces one at a time.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: holdfast}
  template:
    metadata:
      labels: {app.kubernetes.io/name: holdfast}
    spec:
      # Else the Services above would set variables such as HOLDFAST_PORT, which a node warns of.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 748
        runAsGroup: 748
        fsGroup: 748
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: holdfast}
      containers:
        - name: holdfast
          # Put your registry in front.
          image: holdfast:0.2.0
          env:
            - name: HOLDFAST_NODE
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - {name: HOLDFAST_LOG_FORMAT, value: json}
            - {name: HOLDFAST_LEDGER_FILE, value: /run/holdfast/ledger-url}
            - {name: HOLDFAST_KEYS_FILE, value: /run/holdfast/keys.toml}
            - {name: HOLDFAST_CLUSTER, value: "0.0.0.0:7481"}
            - {name: HOLDFAST_PEERS_ADVERTISE, value: "$(HOLDFAST_NODE).holdfast-nodes:7481"}
            - {name: HOLDFAST_PEERS_CA, value: /run/holdfast/ca.pem}
            - {name: HOLDFAST_PEERS_CERTIFICATE, value: /run/holdfast/$(HOLDFAST_NODE).holdfast-nodes.pem}
            - {name: HOLDFAST_PEERS_KEY, value: /run/holdfast/$(HOLDFAST_NODE).holdfast-nodes.key}
          ports:
            - {name: http, containerPort: 7480}
            - {name: resp, containerPort: 7479}
            - {name: cluster, containerPort: 7481}
          # A node answers nothing while it upgrades the ledger.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 300
          # Not /readyz: a restart does not help a node whose database is failing over.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            # Lets the Service stop sending callers before the listeners close.
            preStop:
              exec: {command: [sleep, "5"]}
          # No limit on CPU: a node that is throttled looks silent to its peers.
          resources:
            requests: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: index, mountPath: /var/lib/holdfast}
            - {name: secrets, mountPath: /run/holdfast, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: secrets
          secret: {secretName: holdfast, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
  # A node that loses its index must read the whole journal before it sells again.
  volumeClaimTemplates:
    - metadata:
        name: index
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
