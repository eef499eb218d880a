/** Built-in Kubernetes types, and what their description needs corrected. */
import type { Corrections } from "../../src/stages/generate/Corrections.ts"
import type { Case } from "./Lifecycle.ts"

const chosen = { mode: "optionalComputed" } as const

/** Nearly all are the server's defaults, which its description leaves out. */
export const schemas: NonNullable<Corrections["schemas"]> = {
  Container: {
    imagePullPolicy: chosen,
    terminationMessagePath: { default: "/dev/termination-log" },
    terminationMessagePolicy: { default: "File" }
  },
  PodSpec: {
    dnsPolicy: { default: "ClusterFirst" },
    restartPolicy: { default: "Always" },
    schedulerName: { default: "default-scheduler" },
    terminationGracePeriodSeconds: { default: 30 }
  },
  DeploymentSpec: {
    progressDeadlineSeconds: { default: 600 },
    replicas: { default: 1 },
    revisionHistoryLimit: { default: 10 },
    selector: { replace: true },
    strategy: chosen
  },
  DaemonSetSpec: { revisionHistoryLimit: { default: 10 }, updateStrategy: chosen },
  StatefulSetSpec: {
    persistentVolumeClaimRetentionPolicy: chosen,
    podManagementPolicy: { default: "OrderedReady", replace: true },
    replicas: { default: 1 },
    revisionHistoryLimit: { default: 10 },
    updateStrategy: chosen
  },
  ReplicaSetSpec: { replicas: { default: 1 } },
  CronJobSpec: {
    concurrencyPolicy: { default: "Allow" },
    failedJobsHistoryLimit: { default: 1 },
    successfulJobsHistoryLimit: { default: 3 },
    suspend: { default: false }
  },
  ServiceSpec: {
    clusterIP: { ...chosen, replace: true },
    clusterIPs: chosen,
    internalTrafficPolicy: chosen,
    ipFamilies: chosen,
    ipFamilyPolicy: chosen,
    sessionAffinity: { default: "None" },
    type: { default: "ClusterIP" }
  },
  ServicePort: { targetPort: chosen },
  Secret: { type: { default: "Opaque", replace: true } },
  Subject: { apiGroup: chosen },
  NetworkPolicySpec: { policyTypes: chosen },
  HorizontalPodAutoscalerSpec: { metrics: chosen, minReplicas: { default: 1 } },
  PriorityClass: { preemptionPolicy: { default: "PreemptLowerPriority", replace: true } },
  StorageClass: {
    reclaimPolicy: { default: "Delete", replace: true },
    volumeBindingMode: { default: "Immediate", replace: true }
  }
}

const selector = { match_labels: { app: "a" } }
const template = (image: string, more: object = {}) => ({
  metadata: { labels: { app: "a" } },
  spec: {
    containers: [{ name: "a", image, ports: [{ container_port: 80 }], resources: { limits: { cpu: "0.5" } } }],
    ...more
  }
})

/** A case in which only `spec` changes. */
const inSpec = (kept: object, made: object, changed: object, extra: object): Case => ({
  made: { spec: { ...kept, ...made, ...extra } },
  changed: { spec: { ...kept, ...changed, ...extra } },
  removed: { spec: { ...kept, ...changed } }
})

const workload = (kept: object = {}) =>
  inSpec({ selector, ...kept }, { template: template("a:1") }, { template: template("a:2") }, { min_ready_seconds: 5 })

const role: Case = {
  made: { rules: [{ api_groups: [""], resources: ["pods"], verbs: ["get"] }] },
  changed: { rules: [{ api_groups: [""], resources: ["pods"], verbs: ["list"], resource_names: ["a"] }] },
  removed: { rules: [{ api_groups: [""], resources: ["pods"], verbs: ["list"] }] }
}

const binding: Case = {
  made: {
    role_ref: { api_group: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" },
    subjects: [{ kind: "User", name: "a" }]
  },
  changed: { subjects: [{ kind: "User", name: "b" }] },
  removed: { subjects: undefined }
}

const job = (image: string) => ({ job_template: { spec: { template: template(image, { restart_policy: "Never" }) } } })
const backend = (name: string) => ({ default_backend: { service: { name, port: { number: 80 } } } })

/** By kind and group. */
export const cases: Readonly<Record<string, Case>> = {
  "Deployment.apps": workload(),
  "DaemonSet.apps": workload(),
  "StatefulSet.apps": workload({ service_name: "a" }),
  "ReplicaSet.apps": workload(),
  "CronJob.batch": inSpec({ schedule: "0 0 * * *" }, job("a:1"), job("a:2"), { time_zone: "Etc/UTC" }),
  "PodTemplate.core": {
    made: { template: template("a:1", { hostname: "a" }) },
    changed: { template: template("a:2", { hostname: "a" }) },
    removed: { template: template("a:2") }
  },
  "Service.core": inSpec(
    {},
    { ports: [{ port: 80 }] },
    { ports: [{ port: 81, target_port: "8080" }] },
    { selector: { app: "a" } }
  ),
  "ConfigMap.core": {
    made: { data: { a: "1" }, labels: { "app.kubernetes.io/name": "a", b: "c" }, annotations: { d: "e" } },
    changed: { data: { a: "2", b: "3" } },
    removed: { data: { b: "3" }, labels: { b: "c" }, annotations: undefined }
  },
  "Secret.core": { made: { data: { a: "YQ==" } }, changed: { data: { a: "Yg==" } }, removed: { data: undefined } },
  "ServiceAccount.core": {
    made: { automount_service_account_token: false },
    changed: { image_pull_secrets: [{ name: "a" }] },
    removed: { automount_service_account_token: undefined }
  },
  "ResourceQuota.core": {
    made: { spec: { hard: { pods: "1" } } },
    changed: { spec: { hard: { pods: "2", memory: "1024Mi" } } },
    removed: { spec: { hard: { pods: "2" } } }
  },
  "Role.rbac.authorization.k8s.io": role,
  "ClusterRole.rbac.authorization.k8s.io": role,
  "RoleBinding.rbac.authorization.k8s.io": binding,
  "ClusterRoleBinding.rbac.authorization.k8s.io": binding,
  "Ingress.networking.k8s.io": inSpec({}, backend("a"), backend("b"), { tls: [{ hosts: ["a.test"] }] }),
  "NetworkPolicy.networking.k8s.io": inSpec(
    {},
    { pod_selector: selector },
    { pod_selector: { match_labels: { app: "b" } } },
    { ingress: [{ ports: [{ port: "80", protocol: "TCP" }] }] }
  ),
  "HorizontalPodAutoscaler.autoscaling": inSpec(
    { scale_target_ref: { api_version: "apps/v1", kind: "Deployment", name: "a" } },
    { max_replicas: 3 },
    { max_replicas: 4 },
    { min_replicas: 2 }
  ),
  "PodDisruptionBudget.policy": inSpec(
    { selector },
    { min_available: "1" },
    { min_available: "50%" },
    { unhealthy_pod_eviction_policy: "AlwaysAllow" }
  ),
  "PriorityClass.scheduling.k8s.io": {
    made: { value: 5, description: "a" },
    changed: { description: "b" },
    removed: { description: undefined }
  },
  "StorageClass.storage.k8s.io": {
    made: { storage_class_provisioner: "a.test/a", mount_options: ["ro"] },
    changed: { allow_volume_expansion: true },
    removed: { mount_options: undefined }
  },
  "Lease.coordination.k8s.io": inSpec(
    {},
    { holder_identity: "a" },
    { holder_identity: "b" },
    { lease_duration_seconds: 9 }
  )
}
