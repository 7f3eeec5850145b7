# Not run. A .NET service with clrscope beside it, which follows it across restarts and pushes to Pyroscope.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      # The tool must see the service's process, and be its user. 1654 is the user "app" of the .NET images.
      shareProcessNamespace: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 1654
        runAsGroup: 1654
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: shop
          image: registry.example.com/shop:1.0.0
          securityContext: &unprivileged
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            # The runtime opens its diagnostics socket here.
            - { name: temporary, mountPath: /tmp }
        - name: clrscope
          image: registry.example.com/clrscope:0.1.0
          # Without --output it keeps only the unsent periods, in a folder here.
          workingDir: /profiles
          args:
            - record
            - --name=Shop
            - --every=10s
            - --push=https://pyroscope.example.com
            - --service=shop
            - --label=namespace=$(NAMESPACE)
            - --label=pod=$(POD)
          env:
            - name: NAMESPACE
              valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
            - name: POD
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: PYROSCOPE_BASIC_AUTH_USER
              valueFrom: { secretKeyRef: { name: pyroscope, key: user } }
            - name: PYROSCOPE_BASIC_AUTH_PASSWORD
              valueFrom: { secretKeyRef: { name: pyroscope, key: password } }
          securityContext: *unprivileged
          resources:
            requests: { cpu: 20m, memory: 128Mi }
            limits: { memory: 512Mi }
          volumeMounts:
            # Unsent periods outlast a restart of this container, but not the pod.
            - { name: profiles, mountPath: /profiles }
      volumes:
        - { name: temporary, emptyDir: {} }
        - { name: profiles, emptyDir: { sizeLimit: 256Mi } }
