import type { CommandRule } from './command-rules.ts';

const DOCKER = 'docker|podman|nerdctl';
const COMPOSE = 'docker-compose|podman-compose';
const TERRAFORM = 'terraform|tofu|terragrunt';

export const INFRA_RULES: CommandRule[] = [
  {
    rule: 'tear-down',
    loses: 'the volumes and the data in them',
    commands: [
      `${DOCKER} volume rm|remove|prune`,
      `${DOCKER} compose down|rm -v|--volumes`,
      `${COMPOSE} down|rm -v|--volumes`,
      `${DOCKER} system prune --volumes`,
    ],
  },
  {
    rule: 'tear-down',
    loses: 'the containers and whatever was written inside them',
    commands: [
      `${DOCKER} system prune|reset`,
      `${DOCKER} container|pod prune`,
      `${DOCKER} rm -f|--force|-v|--volumes`,
      `${DOCKER} container|pod rm|remove -f|--force|-v|--volumes`,
      `${DOCKER} stack|service|machine rm|remove|down`,
      `${DOCKER} swarm leave`,
    ],
  },
  {
    rule: 'tear-down',
    loses: 'those resources of the cluster, and the data that they hold',
    commands: [
      'kubectl|oc|k delete|drain',
      'kubectl|oc replace --force',
      'kubectl|oc apply --prune',
      'helm uninstall|delete|del|un',
      'helmfile destroy|delete',
      'skaffold delete',
      'argocd app delete',
      'flux delete|uninstall',
      'nomad .. stop -purge',
    ],
  },
  {
    rule: 'tear-down',
    loses: 'the cluster or machine, and everything on it',
    commands: [
      'kind|minikube|eksctl|kops|colima|multipass|lxc|incus delete',
      'k3d cluster delete',
      'kubeadm reset',
      'vagrant destroy',
      'virsh undefine|vol-delete',
    ],
  },
  {
    rule: 'tear-down',
    loses: 'the infrastructure that this configuration manages',
    commands: [
      `${TERRAFORM} destroy|destroy-all`,
      `${TERRAFORM} run-all|run destroy`,
      `${TERRAFORM} apply -destroy|--destroy`,
      `${TERRAFORM} state rm`,
      `${TERRAFORM} workspace delete`,
      'pulumi destroy|down !--preview-only',
      'pulumi stack rm',
      'cdk|aws-cdk|cdktf destroy',
      'serverless|sls|sst remove',
      'sam|amplify delete',
      'azd down',
      'eb terminate',
    ],
  },
  {
    rule: 'tear-down',
    loses: 'the stored objects',
    commands: [
      'aws s3 rm|rb',
      'aws s3 sync --delete',
      'gsutil|s3cmd|mc rm|rb|del',
      'gsutil rsync -d !-n',
      'gcloud storage rm',
      'rclone purge|delete|deletefile|sync !-n',
      'azcopy rm|remove',
      'bq rm',
    ],
  },
  {
    rule: 'tear-down',
    loses: 'that cloud resource and its data',
    commands: [
      'aws * delete-*|terminate-*|batch-delete-*|purge-*|deregister-*|schedule-key-deletion !--generate-cli-skeleton',
      'gcloud|az|doctl|hcloud|linode-cli|scw|oci|openstack|ibmcloud .. delete|delete-batch|destroy|purge|terminate',
      'heroku destroy|*:destroy',
      'fly|flyctl destroy',
      'fly|flyctl apps|volumes|volume|machine|machines destroy|delete',
      'vercel remove|rm',
      'vercel project|projects|domains rm|remove',
      'netlify sites:delete',
      'railway delete|down',
      'wrangler delete',
      'wrangler d1|r2|kv|kv:*|pages|queues .. delete',
      'supabase projects delete',
      'firebase hosting:disable|functions:delete',
    ],
  },
  {
    rule: 'rewrite-remote',
    loses: 'what is published there, for everyone',
    commands: [
      'gh|glab repo|release|issue|gist|secret delete',
      'gh repo sync --force',
      'gh|glab api -X=DELETE|--method=DELETE',
      'npm|pnpm unpublish',
    ],
  },
  {
    rule: 'rewrite-remote',
    loses: "the trunk's protection, by merging past its required checks",
    commands: ['gh pr merge --admin'],
  },
  {
    rule: 'delete-files',
    loses: 'everything on that device',
    commands: [
      'mkfs|mkfs.*|blkdiscard',
      'wipefs -a|--all',
      'diskutil erase*',
      'zfs|zpool destroy',
      'lvremove',
    ],
  },
  { rule: 'delete-files', loses: 'every scheduled job of this user', commands: ['crontab -r'] },
];
