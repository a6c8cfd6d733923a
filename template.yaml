AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: leasewatch finds ECS tasks that hold stale Vault credentials, and restarts or signals them in time.

Parameters:
  Mode:
    Type: String
    Default: observe
    AllowedValues: [observe, enforce]
    Description: In observe mode the stack reports, and has no right to act. In enforce mode it acts.
  Clusters:
    Type: CommaDelimitedList
    Default: "*"
    AllowedPattern: '^(\*|[A-Za-z0-9_-]{1,255})$'
    Description: Names of the ECS clusters to watch, or * for all of this account and Region.
  Budget:
    Type: Number
    Default: 5
    MinValue: 1
    MaxValue: 1000
    Description: How many services may be restarting at once.
  IgnoreSecrets:
    Type: String
    Default: ""
    AllowedPattern: '^[A-Za-z0-9_*:/+=.@!, -]{0,1000}$'
    Description: Injected secrets that are never watched, such as a sidecar's API key. Variable names or valueFrom, with * for any text, separated by commas.
  OwnerTag:
    Type: String
    Default: team
    AllowedPattern: '^\S(.{0,126}\S)?$'
    Description: The key of the ECS service tag that names a service's owner. Audits show the owner, and notifications are routed by it.
  VaultAddress:
    Type: String
    Default: ""
    AllowedPattern: '^(https?://[^\s@]+)?$'
    Description: Such as https://vault.example.com:8200. Leave it empty to judge only drift and injected secrets.
  VaultNamespace:
    Type: String
    Default: ""
    AllowedPattern: '^\S*$'
    Description: The Vault Enterprise or HCP namespace, if any.
  VaultAuth:
    Type: String
    Default: aws
    AllowedValues: [aws, approle, token]
    Description: How the functions log in to Vault. With aws they use their own IAM roles.
  VaultAuthMount:
    Type: String
    Default: ""
    AllowedPattern: '^\S*$'
    Description: Where that auth method is mounted, if not at its own name.
  VaultRole:
    Type: String
    Default: leasewatch
    AllowedPattern: '^\S+$'
    Description: The role's name for aws, or its role id for approle.
  VaultServerId:
    Type: String
    Default: ""
    AllowedPattern: '^\S*$'
    Description: The aws auth method's iam_server_id_header_value, if it has one.
  VaultStsRegion:
    Type: String
    Default: us-east-1
    AllowedPattern: '^[a-z0-9-]+$'
    Description: The aws auth method's sts_region. Vault's default, the global endpoint, is us-east-1.
  VaultCredentialArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:\d{12}:secret:\S+)?$'
    Description: For approle and token, the full ARN of a Secrets Manager secret that holds the secret id or the token.
  VaultCaArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:\d{12}:secret:\S+)?$'
    Description: For a private CA, the full ARN of a Secrets Manager secret that holds its PEM bundle.
  VaultAuditLogGroup:
    Type: String
    Default: ""
    AllowedPattern: '^[A-Za-z0-9._/#-]{0,512}$'
    Description: The CloudWatch Logs group, in this account and Region, that gets Vault's audit log. Tasks are then judged with no hook.
  VaultLogTableArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:dynamodb:[a-z0-9-]+:\d{12}:table/[A-Za-z0-9_.-]+)?$'
    Description: In place of VaultAuditLogGroup, when the log is in another account or Region. The output of infra/stacks/vault-log.yaml there.
  EnableKv1:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Watch KV v1 secrets. The functions then read those values, and keep a keyed digest of each.
  EnableRunCommand:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Send signals and scripts by SSM Run Command, to hosts tagged leasewatch=true.
  EnableExec:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Send signals and scripts by ECS Exec. This right is a root shell in every task that has Exec on.
  ExecKmsKeyArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:kms:[a-z0-9-]+:\d{12}:key/\S+)?$'
    Description: The KMS key that the clusters set for ECS Exec, if any.
  EnableImageChecks:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Ask ECR before a restart whether a tag has moved or an image is gone. The functions can't pull layers.
  EnableTargetHealth:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Read target health from ELB and VPC Lattice, and count it as a task's health.
  PulseSeconds:
    Type: Number
    Default: 10
    AllowedValues: [0, 5, 10, 15, 20, 30]
    Description: How often KV v2 paths, static roles and, with policy-list.hcl, leases are polled between sweeps. 0 switches that off.
  EcsRateShare:
    Type: Number
    Default: 50
    MinValue: 1
    MaxValue: 100
    Description: The percentage of ECS's API rate limits that a function may use. Deployment tools share them.
  SweepMemory:
    Type: Number
    Default: 1024
    MinValue: 512
    MaxValue: 10240
    Description: Megabytes for the sweep and audit functions.
  SweepTimeout:
    Type: Number
    Default: 120
    MinValue: 15
    MaxValue: 900
    Description: Seconds for one sweep. A sweep that is killed keeps the lock for this long.
  EventBusName:
    Type: String
    Default: default
    AllowedPattern: '^[A-Za-z0-9._/-]{1,256}$'
    Description: The EventBridge bus that gets the events. It must exist.
  HistoryDays:
    Type: Number
    Default: 400
    MinValue: 1
    MaxValue: 3650
    Description: How long the history of findings and actions is kept.
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1827, 3653]
    Description: How long the functions' logs are kept.
  EnableDashboard:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Create a CloudWatch dashboard. The metrics and alarms do not need it.
  AlarmEmail:
    Type: String
    Default: ""
    AllowedPattern: '^([^\s@]+@[^\s@]+)?$'
    Description: An address to subscribe to the alarm topic, if any.
  NotifySecretArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:\d{12}:secret:\S+)?$'
    Description: The full ARN of a Secrets Manager secret that lists where each owner is paged, in Slack, Teams, PagerDuty or a webhook.
  SubnetIds:
    Type: CommaDelimitedList
    Default: ""
    AllowedPattern: '^(subnet-[0-9a-f]+)?$'
    Description: Private subnets from which Vault can be reached. Leave it empty to run outside a VPC.
  SecurityGroupIds:
    Type: CommaDelimitedList
    Default: ""
    AllowedPattern: '^(sg-[0-9a-f]+)?$'
    Description: Security groups for the functions, when SubnetIds is set.
  PermissionsBoundaryArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:iam::(\d{12}|aws):policy/.+)?$'
    Description: A managed policy to set as the permissions boundary of every role, if your account requires one.

Rules:
  VaultLoginHasItsCredential:
    RuleCondition: !Not [!Equals [!Ref VaultAuth, aws]]
    Assertions:
      - Assert: !Not [!Equals [!Ref VaultCredentialArn, ""]]
        AssertDescription: VaultAuth approle and token need VaultCredentialArn.
  OneVaultLog:
    RuleCondition: !Not [!Equals [!Ref VaultLogTableArn, ""]]
    Assertions:
      - Assert: !Equals [!Ref VaultAuditLogGroup, ""]
        AssertDescription: Set VaultAuditLogGroup or VaultLogTableArn, and not both.
  SubnetsHaveSecurityGroups:
    RuleCondition: !Not [!Contains [!Ref SubnetIds, ""]]
    Assertions:
      - Assert: !Not [!Contains [!Ref SecurityGroupIds, ""]]
        AssertDescription: SubnetIds needs SecurityGroupIds.

Conditions:
  Enforcing: !Equals [!Ref Mode, enforce]
  AllClusters: !Equals [!Join ["", !Ref Clusters], "*"]
  InVpc: !Not [!Equals [!Join ["", !Ref SubnetIds], ""]]
  HasVault: !Not [!Equals [!Ref VaultAddress, ""]]
  HasVaultCredential: !Not [!Equals [!Ref VaultCredentialArn, ""]]
  HasVaultCa: !Not [!Equals [!Ref VaultCaArn, ""]]
  HasVaultLog: !Not [!Equals [!Ref VaultAuditLogGroup, ""]]
  SharesVaultLog: !Not [!Equals [!Ref VaultLogTableArn, ""]]
  ReadsVaultLog: !Or [!Condition HasVaultLog, !Condition SharesVaultLog]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasNotifySecret: !Not [!Equals [!Ref NotifySecretArn, ""]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundaryArn, ""]]
  HasDashboard: !Equals [!Ref EnableDashboard, "true"]
  UsesKv1: !Equals [!Ref EnableKv1, "true"]
  UsesRunCommand: !Equals [!Ref EnableRunCommand, "true"]
  ChecksImages: !Equals [!Ref EnableImageChecks, "true"]
  ReadsTargets: !Equals [!Ref EnableTargetHealth, "true"]
  ReadsHosts: !Or [!Condition UsesRunCommand, !Condition ReadsTargets]
  MayRunCommand: !And [!Condition Enforcing, !Condition UsesRunCommand]
  MayExec: !And [!Condition Enforcing, !Equals [!Ref EnableExec, "true"]]
  MayExecWithKms: !And [!Condition MayExec, !Not [!Equals [!Ref ExecKmsKeyArn, ""]]]
  Pulsing: !And [!Condition HasVault, !Not [!Equals [!Ref PulseSeconds, 0]]]

Globals:
  Function:
    Runtime: java25
    Architectures: [arm64]
    CodeUri: functions/lambda/target/leasewatch-lambda.jar
    Environment:
      Variables:
        LEASEWATCH_STACK: !Ref AWS::StackName
        LEASEWATCH_TABLE: !Ref Table
        LEASEWATCH_ORDERS_TABLE: !Ref OrdersTable
        LEASEWATCH_WAKE_QUEUE: !Ref WakeQueue
        LEASEWATCH_MODE: !Ref Mode
        LEASEWATCH_CLUSTERS: !Join [",", !Ref Clusters]
        LEASEWATCH_BUDGET: !Ref Budget
        LEASEWATCH_IGNORE_SECRETS: !Ref IgnoreSecrets
        LEASEWATCH_OWNER_TAG: !Ref OwnerTag
        LEASEWATCH_ECS_SHARE: !Ref EcsRateShare
        LEASEWATCH_RUN_COMMAND_DOCUMENT: !If [UsesRunCommand, !Ref ReloadDocument, ""]
        LEASEWATCH_EXEC: !Ref EnableExec
        LEASEWATCH_IMAGE_CHECKS: !Ref EnableImageChecks
        LEASEWATCH_TARGET_HEALTH: !Ref EnableTargetHealth
        LEASEWATCH_KV1_KEY_ARN: !If [UsesKv1, !Ref Kv1Key, ""]
        LEASEWATCH_VAULT_LOG_GROUP: !Ref VaultAuditLogGroup
        LEASEWATCH_VAULT_LOG_TABLE_ARN: !Ref VaultLogTableArn
        VAULT_ADDR: !Ref VaultAddress
        VAULT_NAMESPACE: !Ref VaultNamespace
        LEASEWATCH_VAULT_AUTH: !Ref VaultAuth
        LEASEWATCH_VAULT_AUTH_MOUNT: !Ref VaultAuthMount
        LEASEWATCH_VAULT_ROLE: !Ref VaultRole
        LEASEWATCH_VAULT_SERVER_ID: !Ref VaultServerId
        LEASEWATCH_VAULT_STS_REGION: !Ref VaultStsRegion
        LEASEWATCH_VAULT_CREDENTIAL_ARN: !Ref VaultCredentialArn
        LEASEWATCH_VAULT_CA_ARN: !Ref VaultCaArn

Resources:
  # State

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expiresAt, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      SSESpecification: {SSEEnabled: true}

  # Tasks read it, so it holds no secret. It is named after the queue, so that onboard needs only the queue's URL.
  OrdersTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      TableName: !Sub ${ReceiptQueue.QueueName}-orders
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions: [{AttributeName: task, AttributeType: S}]
      KeySchema: [{AttributeName: task, KeyType: HASH}]
      TimeToLiveSpecification: {AttributeName: expiresAt, Enabled: true}

  Kv1Key:
    Type: AWS::SecretsManager::Secret
    Condition: UsesKv1
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      Description: Keys the digests of KV v1 values, so that the table can't be used to guess one.
      GenerateSecretString: {PasswordLength: 64, ExcludePunctuation: true}

  # Queues. A queue hides a message for at least six times its function's timeout.

  ReceiptQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      MessageRetentionPeriod: 1209600
      RedrivePolicy: {deadLetterTargetArn: !GetAtt ReceiptDeadLetters.Arn, maxReceiveCount: 20}

  ReceiptDeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  WakeQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 5400
      MessageRetentionPeriod: 86400
      # A wake-up that meets the lock comes back every few seconds, for as long as the longest sweep can hold it.
      RedrivePolicy: {deadLetterTargetArn: !GetAtt WakeDeadLetters.Arn, maxReceiveCount: 200}

  WakeDeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  # Nothing polls it. The notify function empties it when it is invoked with {}.
  NotifyDeadLetters:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 60
      MessageRetentionPeriod: 1209600

  NotifyDeadLettersPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref NotifyDeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt NotifyDeadLetters.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt NotifyRule.Arn}

  # It has no dead-letter queue, as a late tick is worth nothing: ticks expire instead.
  PulseQueue:
    Type: AWS::SQS::Queue
    Condition: Pulsing
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 180
      MessageRetentionPeriod: 120

  # Functions

  SweepFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Compares the running tasks with their sources, and restarts or signals the stale ones.
      Handler: io.leasewatch.lambda.SweepHandler
      Role: !GetAtt SweepRole.Arn
      MemorySize: !Ref SweepMemory
      Timeout: !Ref SweepTimeout
      LoggingConfig: {LogGroup: !Ref Logs}
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      # The next minute's sweep is the retry.
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Environment:
        Variables:
          LEASEWATCH_EVENT_BUS: !Ref EventBusName
          LEASEWATCH_HISTORY_DAYS: !Ref HistoryDays
      Events:
        EachMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}
        WakeUps:
          Type: SQS
          Properties:
            Queue: !GetAtt WakeQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: 2}

  ReceiveFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Stores the receipts that tasks send.
      Handler: io.leasewatch.lambda.ReceiveHandler
      Role: !GetAtt ReceiveRole.Arn
      MemorySize: 512
      Timeout: 30
      LoggingConfig: {LogGroup: !Ref Logs}
      Events:
        Receipts:
          Type: SQS
          Properties:
            Queue: !GetAtt ReceiptQueue.Arn
            BatchSize: 10
            FunctionResponseTypes: [ReportBatchItemFailures]
            ScalingConfig: {MaximumConcurrency: 10}

  PulseFunction:
    Type: AWS::Serverless::Function
    Condition: Pulsing
    Properties:
      Description: Polls the metadata of watched sources, and wakes the sweep when one changes.
      Handler: io.leasewatch.lambda.PulseHandler
      Role: !GetAtt PulseRole.Arn
      MemorySize: 512
      Timeout: 30
      LoggingConfig: {LogGroup: !Ref Logs}
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]
      EventInvokeConfig: {MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60}
      Environment:
        Variables:
          LEASEWATCH_PULSE_QUEUE: !Ref PulseQueue
          LEASEWATCH_PULSE_SECONDS: !Ref PulseSeconds
      Events:
        EachMinute:
          Type: Schedule
          Properties: {Schedule: rate(1 minute)}
        Ticks:
          Type: SQS
          Properties:
            Queue: !GetAtt PulseQueue.Arn
            BatchSize: 10
            ScalingConfig: {MaximumConcurrency: 2}

  AuditFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Reports on every task and changes nothing. Invoke it with {}.
      Handler: io.leasewatch.lambda.AuditHandler
      Role: !GetAtt AuditRole.Arn
      MemorySize: !Ref SweepMemory
      Timeout: 900
      LoggingConfig: {LogGroup: !Ref Logs}
      VpcConfig: !If [InVpc, {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}, !Ref AWS::NoValue]

  # It stays outside the VPC, since its destinations are on the internet.
  NotifyFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Tells a service's owner that it is at risk, and when that has ended.
      Handler: io.leasewatch.lambda.NotifyHandler
      Role: !GetAtt NotifyRole.Arn
      MemorySize: 512
      Timeout: 55
      # It throws to have Lambda retry, and the runtime would otherwise log that as lines of text.
      LoggingConfig: {LogGroup: !Ref Logs, LogFormat: JSON}
      EventInvokeConfig: {MaximumRetryAttempts: 2}
      DeadLetterQueue: {Type: SQS, TargetArn: !GetAtt NotifyDeadLetters.Arn}
      Environment:
        Variables:
          LEASEWATCH_ALARM_TOPIC: !Ref AlarmTopic
          LEASEWATCH_NOTIFY_SECRET_ARN: !Ref NotifySecretArn
          LEASEWATCH_NOTIFY_DEAD_LETTERS: !Ref NotifyDeadLetters

  NotifyRule:
    Type: AWS::Events::Rule
    Properties:
      EventBusName: !Ref EventBusName
      EventPattern:
        source: [leasewatch]
        detail-type: [at-risk, at-risk-ended, notice]
        detail: {stack: [!Ref AWS::StackName]}
      Targets:
        - Id: notify
          Arn: !GetAtt NotifyFunction.Arn
          DeadLetterConfig: {Arn: !GetAtt NotifyDeadLetters.Arn}

  NotifyPermission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref NotifyFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt NotifyRule.Arn

  VaultLogFunction:
    Type: AWS::Serverless::Function
    Condition: HasVaultLog
    Properties:
      Description: Stores what Vault's audit log shows of each task.
      Handler: io.leasewatch.lambda.VaultLogHandler
      Role: !GetAtt VaultLogRole.Arn
      MemorySize: 512
      Timeout: 60
      LoggingConfig: {LogGroup: !Ref Logs}

  VaultLogPermission:
    Type: AWS::Lambda::Permission
    Condition: HasVaultLog
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref VaultLogFunction
      Principal: logs.amazonaws.com
      SourceAccount: !Ref AWS::AccountId
      SourceArn: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${VaultAuditLogGroup}:*

  # The pattern matches text, and not JSON fields, so that it works on lines that a shipper has wrapped.
  # It leaves out requests, lookups, renewals of leases, and our own entries. Those have our User-Agent or, where Vault
  # does not log that header, the name of one of our roles.
  VaultLogSubscription:
    Type: AWS::Logs::SubscriptionFilter
    Condition: HasVaultLog
    DependsOn: VaultLogPermission
    Properties:
      LogGroupName: !Ref VaultAuditLogGroup
      DestinationArn: !GetAtt VaultLogFunction.Arn
      FilterPattern: !Sub
        - 'response -"sys/leases/lookup" -"sys/leases/renew" -"auth/token/lookup" -"sys/internal/ui/" -"leasewatch-client/" -"${SweepRole}" -"${AuditRole}" -"${Pulse}"'
        - Pulse: !If [Pulsing, !Ref PulseRole, !Ref SweepRole]

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  ReloadDocument:
    Type: AWS::SSM::Document
    Condition: UsesRunCommand
    Properties:
      DocumentType: Command
      DocumentFormat: YAML
      UpdateMethod: NewVersion
      Content:
        schemaVersion: "2.2"
        description: Signals one container of one ECS task, or runs a program inside it. It runs nothing on the host.
        # An agent older than 3.3.2746.0 pastes these into the script, so no pattern admits a character that a shell reads.
        parameters:
          TaskArn:
            type: String
            interpolationType: ENV_VAR
            allowedPattern: '^arn:[a-z-]+:ecs:[a-z0-9-]+:[0-9]{12}:task/[A-Za-z0-9_/-]+$'
          Container:
            type: String
            interpolationType: ENV_VAR
            allowedPattern: '^[A-Za-z0-9_-]{1,255}$'
          RuntimeId:
            type: String
            interpolationType: ENV_VAR
            allowedPattern: '^[0-9a-f]{64}$'
          Signal:
            type: String
            description: Such as SIGHUP, or none to run Arguments.
            default: none
            interpolationType: ENV_VAR
            allowedPattern: '^(none|SIG[A-Z0-9+-]{2,12})$'
          Arguments:
            type: String
            description: The program and its arguments, each in base64 and followed by a comma.
            default: none
            interpolationType: ENV_VAR
            allowedPattern: '^(none|[A-Za-z0-9+/=,]*,)$'
            maxChars: 24000
          Seconds:
            type: String
            description: How long the program may run.
            interpolationType: ENV_VAR
            allowedPattern: '^[1-9][0-9]{0,4}$'
          ExecutionTimeout:
            type: String
            description: How long the whole document may run, in seconds.
            allowedPattern: '^[1-9][0-9]{0,4}$'
        mainSteps:
          - name: reload
            action: aws:runShellScript
            precondition:
              StringEquals: [platformType, Linux]
            inputs:
              timeoutSeconds: "{{ ExecutionTimeout }}"
              runCommand:
                - |
                  #!/bin/sh
                  set -u
                  task=${SSM_TaskArn-'{{ TaskArn }}'}
                  container=${SSM_Container-'{{ Container }}'}
                  id=${SSM_RuntimeId-'{{ RuntimeId }}'}
                  signal=${SSM_Signal-'{{ Signal }}'}
                  encoded=${SSM_Arguments-'{{ Arguments }}'}
                  seconds=${SSM_Seconds-'{{ Seconds }}'}

                  # Only the verdict goes to stdout. The program's own exit code is never ours: 194 would reboot the host.
                  verdict() {
                    echo "leasewatch: $1"
                    [ "$1" = "exited 0" ] && exit 0
                    exit 1
                  }
                  running() {
                    timeout 10 docker ps --quiet --no-trunc --filter "id=$id" --filter status=running \
                      --filter "label=com.amazonaws.ecs.task-arn=$task" \
                      --filter "label=com.amazonaws.ecs.container-name=$container"
                  }

                  for tool in base64 grep tail timeout; do
                    command -v "$tool" >/dev/null || verdict no-tools
                  done
                  found=$(running) || verdict no-docker
                  [ "$found" = "$id" ] || verdict not-running

                  read -r run </proc/sys/kernel/random/uuid
                  if [ "$signal" != none ]; then
                    set -- kill --signal "$signal" "$id"
                  else
                    [ "$encoded" != none ] || verdict bad-arguments
                    set -- exec --env "LEASEWATCH_RUN=$run" "$id"
                    while [ "$encoded" != "${encoded#*,}" ]; do
                      # The dot keeps an argument's last newlines.
                      word=$(printf %s "${encoded%%,*}" | base64 -d && echo .) || verdict bad-arguments
                      set -- "$@" "${word%.}"
                      encoded=${encoded#*,}
                    done
                  fi

                  # The status comes by descriptor 3, and only if Docker ended in time: a program may exit 124 as timeout does.
                  status=$({
                    timeout "$seconds" sh -c 'docker "$@" 3>&-; echo $? >&3' sh "$@" </dev/null 2>&1 | tail -c 4000 >&2
                  } 3>&1)

                  if [ -z "$status" ]; then
                    # Ending Docker's client leaves the program running. It and its children are known by their environment.
                    for _ in 1 2 3; do
                      grep -lszxF "LEASEWATCH_RUN=$run" /proc/[0-9]*/environ | while IFS=/ read -r _ _ pid _; do
                        kill -s KILL "$pid" 2>/dev/null
                      done
                    done
                    verdict timed-out
                  fi
                  # Docker's own failures have exit codes too.
                  [ "$status" = 0 ] || [ "$(running)" = "$id" ] || verdict stopped
                  verdict "exited $status"

  # Rights. Each function has its own role; the rights that roles share are managed policies.

  BasePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Lets a leasewatch function write its log.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [logs:CreateLogStream, logs:PutLogEvents]
            Resource: !GetAtt Logs.Arn

  ObservePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Lets a leasewatch function read tasks, receipts and the metadata of injected secrets.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - !If
            - AllClusters
            - {Effect: Allow, Action: ecs:ListClusters, Resource: "*"}
            - !Ref AWS::NoValue
          - Effect: Allow
            Action:
              - ecs:ListTasks
              - ecs:DescribeTasks
              - ecs:DescribeServices
              - ecs:GetTaskProtection
              - !If [ReadsHosts, ecs:DescribeContainerInstances, !Ref AWS::NoValue]
            Resource: "*"
            Condition:
              ArnLike:
                ecs:cluster: !Split [",", !Sub ["arn:*:ecs:*:*:cluster/${Names}", {Names: !Join [",arn:*:ecs:*:*:cluster/", !Ref Clusters]}]]
          # These two take no resource.
          - Effect: Allow
            Action: [ecs:DescribeTaskDefinition, ssm:DescribeParameters]
            Resource: "*"
          - Effect: Allow
            Action: [secretsmanager:DescribeSecret, secretsmanager:ListSecretVersionIds]
            Resource: !Sub arn:${AWS::Partition}:secretsmanager:*:*:secret:*
          # An image may be in another account or Region. BatchGetImage gives its manifest, and none of its layers.
          - !If
            - ChecksImages
            - Effect: Allow
              Action: [ecr:DescribeImages, ecr:BatchGetImage]
              Resource: !Sub arn:${AWS::Partition}:ecr:*:*:repository/*
            - !Ref AWS::NoValue
          - !If
            - ChecksImages
            - {Effect: Allow, Action: ecr:DescribePullThroughCacheRules, Resource: "*"}
            - !Ref AWS::NoValue
          - !If
            - ReadsTargets
            - {Effect: Allow, Action: elasticloadbalancing:DescribeTargetHealth, Resource: "*"}
            - !Ref AWS::NoValue
          - !If
            - ReadsTargets
            - Effect: Allow
              Action: vpc-lattice:ListTargets
              Resource: !Sub arn:${AWS::Partition}:vpc-lattice:${AWS::Region}:${AWS::AccountId}:targetgroup/*
            - !Ref AWS::NoValue
          # A receipt is filed under its sender's role id.
          - Effect: Allow
            Action: iam:GetRole
            Resource: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:role/*
          - Effect: Allow
            Action: [dynamodb:BatchGetItem, dynamodb:Query]
            Resource: !GetAtt Table.Arn
          - !If
            - SharesVaultLog
            - Effect: Allow
              Action: dynamodb:BatchGetItem
              Resource: !Ref VaultLogTableArn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: [!Sub "vault-log#account#${AWS::AccountId}#*", "vault-log#kv#*", "vault-log#group", "vault-log#activity"]
            - !Ref AWS::NoValue
          - !If
            - UsesKv1
            - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref Kv1Key}
            - !Ref AWS::NoValue

  VaultCredentialPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasVaultCredential
    Properties:
      Description: Lets a leasewatch function read what it logs in to Vault with.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref VaultCredentialArn}

  VaultCaPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasVaultCa
    Properties:
      Description: Lets a leasewatch function read Vault's CA bundle.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref VaultCaArn}

  SweepRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns:
        - !Ref BasePolicy
        - !Ref ObservePolicy
        - !If [HasVaultCredential, !Ref VaultCredentialPolicy, !Ref AWS::NoValue]
        - !If [HasVaultCa, !Ref VaultCaPolicy, !Ref AWS::NoValue]
        - !If [InVpc, !Sub "arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole", !Ref AWS::NoValue]
      Policies:
        - PolicyName: sweep
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              # It can write neither receipts nor the operator's controls.
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: [lock, memory, bookmark, day, service, notes, sighting, watch, lease-watch, outbox, "delivery#*", "history#*"]
              - Effect: Allow
                Action: events:PutEvents
                Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/${EventBusName}
                Condition:
                  StringEquals: {events:source: leasewatch}
              - Effect: Allow
                Action: [sqs:SendMessage, sqs:ChangeMessageVisibility, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt WakeQueue.Arn
              - !If
                - Enforcing
                - Effect: Allow
                  Action: [ecs:UpdateService, ecs:StopTask, ecs:UpdateTaskProtection]
                  Resource:
                    - !Sub arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:service/*
                    - !Sub arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:task/*
                  Condition:
                    ArnLike:
                      ecs:cluster: !Split [",", !Sub ["arn:*:ecs:*:*:cluster/${Names}", {Names: !Join [",arn:*:ecs:*:*:cluster/", !Ref Clusters]}]]
                - !Ref AWS::NoValue
              - !If
                - Enforcing
                - {Effect: Allow, Action: dynamodb:UpdateItem, Resource: !GetAtt OrdersTable.Arn}
                - !Ref AWS::NoValue
              - !If
                - MayRunCommand
                - Effect: Allow
                  Action: ssm:SendCommand
                  Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:document/${ReloadDocument}
                - !Ref AWS::NoValue
              - !If
                - MayRunCommand
                - Effect: Allow
                  Action: ssm:SendCommand
                  Resource:
                    - !Sub arn:${AWS::Partition}:ec2:${AWS::Region}:${AWS::AccountId}:instance/*
                    - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:managed-instance/*
                  Condition:
                    StringEquals: {ssm:resourceTag/leasewatch: "true"}
                - !Ref AWS::NoValue
              - !If
                - MayRunCommand
                - {Effect: Allow, Action: ssm:GetCommandInvocation, Resource: "*"}
                - !Ref AWS::NoValue
              - !If
                - MayExec
                - Effect: Allow
                  Action: ecs:ExecuteCommand
                  Resource:
                    - !Sub arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:cluster/*
                    - !Sub arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:task/*
                  Condition:
                    ArnLike:
                      ecs:cluster: !Split [",", !Sub ["arn:*:ecs:*:*:cluster/${Names}", {Names: !Join [",arn:*:ecs:*:*:cluster/", !Ref Clusters]}]]
                - !Ref AWS::NoValue
              - !If
                - MayExec
                - Effect: Allow
                  Action: [ssmmessages:OpenDataChannel, ssm:TerminateSession]
                  Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:session/ecs-execute-command-*
                - !Ref AWS::NoValue
              - !If
                - MayExecWithKms
                - {Effect: Allow, Action: kms:GenerateDataKey, Resource: !Ref ExecKmsKeyArn}
                - !Ref AWS::NoValue

  ReceiveRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy]
      Policies:
        - PolicyName: receive
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:UpdateItem
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["receipt#*", receipt-change]
              - Effect: Allow
                Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt ReceiptQueue.Arn
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt WakeQueue.Arn}

  PulseRole:
    Type: AWS::IAM::Role
    Condition: Pulsing
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns:
        - !Ref BasePolicy
        - !If [HasVaultCredential, !Ref VaultCredentialPolicy, !Ref AWS::NoValue]
        - !If [HasVaultCa, !Ref VaultCaPolicy, !Ref AWS::NoValue]
        - !If [InVpc, !Sub "arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole", !Ref AWS::NoValue]
      Policies:
        - PolicyName: pulse
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringEquals:
                    dynamodb:LeadingKeys: [watch, lease-watch]
              - Effect: Allow
                Action: [sqs:SendMessage, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt PulseQueue.Arn
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt WakeQueue.Arn}
              - !If
                - ReadsVaultLog
                - Effect: Allow
                  Action: dynamodb:BatchGetItem
                  Resource: !If [SharesVaultLog, !Ref VaultLogTableArn, !GetAtt Table.Arn]
                  Condition:
                    ForAllValues:StringEquals:
                      dynamodb:LeadingKeys: ["vault-log#activity"]
                - !Ref AWS::NoValue

  AuditRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns:
        - !Ref BasePolicy
        - !Ref ObservePolicy
        - !If [HasVaultCredential, !Ref VaultCredentialPolicy, !Ref AWS::NoValue]
        - !If [HasVaultCa, !Ref VaultCaPolicy, !Ref AWS::NoValue]
        - !If [InVpc, !Sub "arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaVPCAccessExecutionRole", !Ref AWS::NoValue]

  NotifyRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy]
      Policies:
        - PolicyName: notify
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: sns:Publish, Resource: !Ref AlarmTopic}
              - Effect: Allow
                Action: [dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["notified#*"]
              - Effect: Allow
                Action: [sqs:SendMessage, sqs:ReceiveMessage, sqs:DeleteMessage]
                Resource: !GetAtt NotifyDeadLetters.Arn
              - !If
                - HasNotifySecret
                - {Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref NotifySecretArn}
                - !Ref AWS::NoValue

  VaultLogRole:
    Type: AWS::IAM::Role
    Condition: HasVaultLog
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      ManagedPolicyArns: [!Ref BasePolicy]
      Policies:
        - PolicyName: vault-log
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:PutItem]
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringLike:
                    dynamodb:LeadingKeys: ["vault-log#*"]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !GetAtt Table.Arn
                Condition:
                  ForAllValues:StringEquals:
                    dynamodb:LeadingKeys: [watch]
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt WakeQueue.Arn}

  # Alerts

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  NoSweepAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: No full sweep has completed for 15 minutes. See "NoSweepAlarm" in the runbook.
      Namespace: leasewatch
      MetricName: Sweeps
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]
      OKActions: [!Ref AlarmTopic]

  AtRiskAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A task needs a person. It is stale and held near its deadline or for long, or a change has harmed a service. See "AtRiskAlarm" in the runbook.
      Namespace: leasewatch
      MetricName: AtRiskTasks
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref AlarmTopic]
      OKActions: [!Ref AlarmTopic]

  FaultsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Two sweeps in a row could not read, store, do or deliver something. See "FaultsAlarm" in the runbook.
      Namespace: leasewatch
      MetricName: Faults
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref AlarmTopic]
      OKActions: [!Ref AlarmTopic]

  UnknownAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Something has been unknown for 15 minutes. See "UnknownAlarm" in the runbook.
      Namespace: leasewatch
      MetricName: Unknowns
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Minimum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref AlarmTopic]
      OKActions: [!Ref AlarmTopic]

  ReceiptDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Receipts could not be stored. See "ReceiptDeadLettersAlarm" in the runbook.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt ReceiptDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  WakeDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Wake-ups were not served. See "WakeDeadLettersAlarm" in the runbook.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt WakeDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # Without the secret, notices go only to the topic that this alarm would use, and AtRiskAlarm stands behind them.
  NotifyDeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasNotifySecret
    Properties:
      AlarmDescription: Someone was not told of a service at risk. See "NotifyDeadLettersAlarm" in the runbook.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt NotifyDeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  VaultLogLostAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasVaultLog
    Properties:
      AlarmDescription: Entries of Vault's audit log could not be stored. See "VaultLogLostAlarm" in the runbook.
      Namespace: AWS/Lambda
      MetricName: AsyncEventsDropped
      Dimensions: [{Name: FunctionName, Value: !Ref VaultLogFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  VaultLogDeliveryAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasVaultLog
    Properties:
      AlarmDescription: CloudWatch Logs could not deliver entries of Vault's audit log. See "VaultLogDeliveryAlarm" in the runbook.
      Namespace: AWS/Logs
      MetricName: DeliveryErrors
      Dimensions:
        - {Name: LogGroupName, Value: !Ref VaultAuditLogGroup}
        - {Name: DestinationType, Value: Lambda}
        - {Name: FilterName, Value: !Ref VaultLogSubscription}
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  VaultLogUnreadableAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasVaultLog
    Properties:
      AlarmDescription: Entries of Vault's audit log arrived cut or damaged. See "VaultLogUnreadableAlarm" in the runbook.
      Namespace: leasewatch
      MetricName: UnreadableEntries
      Dimensions: [{Name: Stack, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Condition: HasDashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "alarm", "width": 24, "height": 3, "properties": {"title": "Alarms", "alarms": [
            "${NoSweepAlarm.Arn}", "${AtRiskAlarm.Arn}", "${FaultsAlarm.Arn}", "${UnknownAlarm.Arn}",
            "${ReceiptDeadLettersAlarm.Arn}", "${WakeDeadLettersAlarm.Arn}"]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Findings", "region": "${AWS::Region}",
            "stat": "Maximum", "period": 60, "metrics": [
              ["leasewatch", "StaleTasks", "Stack", "${AWS::StackName}"],
              ["leasewatch", "AtRiskTasks", "Stack", "${AWS::StackName}"],
              ["leasewatch", "Faults", "Stack", "${AWS::StackName}"],
              ["leasewatch", "Unknowns", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Work", "region": "${AWS::Region}",
            "stat": "Sum", "period": 300, "metrics": [
              ["leasewatch", "Sweeps", "Stack", "${AWS::StackName}"],
              ["leasewatch", "Actions", "Stack", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {"title": "Sweep time", "region": "${AWS::Region}",
            "stat": "Maximum", "period": 60, "metrics": [
              ["AWS/Lambda", "Duration", "FunctionName", "${SweepFunction}"]]}}
        ]}

Outputs:
  TableName:
    Description: For LEASEWATCH_TABLE.
    Value: !Ref Table
  ReceiptQueueUrl:
    Description: For LEASEWATCH_QUEUE_URL in each reporter.
    Value: !Ref ReceiptQueue
  ReceiptQueueArn:
    Description: Each task role needs sqs:SendMessage on it.
    Value: !GetAtt ReceiptQueue.Arn
  OrdersTableName:
    Description: For LEASEWATCH_ORDERS_TABLE in each reporter. Each task role needs dynamodb:GetItem on it.
    Value: !Ref OrdersTable
  ReceiptDeadLettersUrl:
    Description: Receipts that could not be stored.
    Value: !Ref ReceiptDeadLetters
  WakeDeadLettersUrl:
    Description: Wake-ups that were not served.
    Value: !Ref WakeDeadLetters
  NotifyDeadLettersUrl:
    Description: Events about a risk that did not reach every destination.
    Value: !Ref NotifyDeadLetters
  NotifyFunctionName:
    Description: Invoke it to send a test page, or to deliver the dead letters.
    Value: !Ref NotifyFunction
  AuditFunctionName:
    Description: Invoke it with {} for an audit.
    Value: !Ref AuditFunction
  VaultPrincipalArns:
    Description: For bound_iam_principal_arn in Vault's aws auth role.
    Value: !Join [",", [!GetAtt SweepRole.Arn, !GetAtt AuditRole.Arn, !If [Pulsing, !GetAtt PulseRole.Arn, !Ref AWS::NoValue]]]
  RunCommandDocument:
    Condition: UsesRunCommand
    Description: For a sweep from the command line.
    Value: !Ref ReloadDocument
  Kv1KeyArn:
    Condition: UsesKv1
    Description: For LEASEWATCH_KV1_KEY_ARN, when the command line is to judge KV v1 secrets too.
    Value: !Ref Kv1Key
  VaultLogSubscription:
    Condition: HasVaultLog
    Description: The name of the subscription filter on the log group.
    Value: !Ref VaultLogSubscription
  AlarmTopicArn:
    Description: Subscribe your pager to it.
    Value: !Ref AlarmTopic
