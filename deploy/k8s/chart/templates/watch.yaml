{{- if eq .Values.command "nn" }}
{{- $name := .Release.Name }}
{{- $pod := pick .Values.pod "labels" "annotations" "nodeSelector" "tolerations" "priorityClassName" "securityContext" }}
{{- $pod = merge (dict "serviceAccountName" (print $name "-watch") "resources" .Values.watch.resources) $pod }}
{{- include "tandem.jobHead" (dict "root" . "part" "watch" "pod" $pod) }}
          args:
            - watch-jobs
            - --master-job={{ $name }}-master
            - --other-jobs={{ $name }}-ps,{{ $name }}-worker
            - --grace-secs={{ int .Values.watch.graceSeconds }}
            {{- with .Values.watch.apiServer }}
            - {{ include "tandem.text" (print "--api-server=" .) }}
            {{- end }}
          env:
            - {name: TANDEM_OPTS, value: "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx48m"}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}-watch
  labels:
    {{- include "tandem.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-watch
  labels:
    {{- include "tandem.labels" . | nindent 4 }}
rules:
  - apiGroups: [batch]
    resources: [jobs]
    resourceNames: [{{ $name }}-master, {{ $name }}-ps, {{ $name }}-worker]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-watch
  labels:
    {{- include "tandem.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-watch}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-watch, namespace: {{ quote .Release.Namespace }}}
{{- end }}
