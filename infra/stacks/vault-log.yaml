AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Keeps what Vault's audit log shows of ECS tasks, for the leasewatch stacks of every account of an organization.

Parameters:
  VaultAuditLogGroup:
    Type: String
    AllowedPattern: '^[A-Za-z0-9._/#-]{1,512}$'
    Description: The CloudWatch Logs group, in this account and Region, that gets Vault's audit log.
  OrganizationId:
    Type: String
    AllowedPattern: '^o-[a-z0-9]{10,32}$'
    Description: The AWS organization whose accounts may each read what the log shows of their own tasks.
  VaultNamespace:
    Type: String
    Default: ""
    AllowedPattern: '^\S*$'
    Description: The VaultNamespace of the stacks that read the table.
  AlarmEmail:
    Type: String
    Default: ""
    AllowedPattern: '^([^\s@]+@[^\s@]+)?$'
    Description: An address to subscribe to the alarm topic, if any.
  PermissionsBoundaryArn:
    Type: String
    Default: ""
    AllowedPattern: '^(arn:[a-z-]+:iam::(\d{12}|aws):policy/.+)?$'
    Description: A managed policy to set as the permissions boundary of the role, if your account requires one.

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundaryArn, ""]]

Resources:
  # It is encrypted with DynamoDB's own key, because no other account can use AWS's managed one.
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
      ResourcePolicy:
        PolicyDocument:
          Version: "2012-10-17"
          Statement:
            # A task's item has lease ids, and an id is enough to end a lease. This account is left out, since here
            # the statement alone would be enough for any principal.
            - Effect: Allow
              Principal: {AWS: "*"}
              Action: dynamodb:BatchGetItem
              Resource: "*"
              Condition:
                StringEquals: {aws:PrincipalOrgID: !Ref OrganizationId}
                StringNotEquals: {aws:PrincipalAccount: !Ref AWS::AccountId}
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["vault-log#account#${aws:PrincipalAccount}#*", "vault-log#kv#*", "vault-log#group", "vault-log#activity"]

  VaultLogFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Stores what Vault's audit log shows of each task.
      Runtime: java25
      Architectures: [arm64]
      CodeUri: ../../functions/lambda/target/leasewatch-lambda.jar
      Handler: io.leasewatch.lambda.VaultLogHandler
      Role: !GetAtt VaultLogRole.Arn
      MemorySize: 512
      Timeout: 60
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables:
          LEASEWATCH_STACK: !Ref AWS::StackName
          LEASEWATCH_VAULT_LOG_TABLE_ARN: !GetAtt Table.Arn
          VAULT_NAMESPACE: !Ref VaultNamespace

  VaultLogPermission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref VaultLogFunction
      Principal: logs.amazonaws.com
      SourceAccount: !Ref AWS::AccountId
      SourceArn: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${VaultAuditLogGroup}:*

  # template.yaml explains the pattern.
  VaultLogSubscription:
    Type: AWS::Logs::SubscriptionFilter
    DependsOn: VaultLogPermission
    Properties:
      LogGroupName: !Ref VaultAuditLogGroup
      DestinationArn: !GetAtt VaultLogFunction.Arn
      FilterPattern: 'response -"sys/leases/lookup" -"sys/leases/renew" -"auth/token/lookup" -"sys/internal/ui/" -"leasewatch-client/"'

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: 30

  VaultLogRole:
    Type: AWS::IAM::Role
    Properties:
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}]
      Policies:
        - PolicyName: vault-log
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn
              - Effect: Allow
                Action: [dynamodb:BatchGetItem, dynamodb:PutItem]
                Resource: !GetAtt Table.Arn

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  VaultLogLostAlarm:
    Type: AWS::CloudWatch::Alarm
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

Outputs:
  VaultLogTableArn:
    Description: For the parameter VaultLogTableArn of each stack.
    Value: !GetAtt Table.Arn
  VaultLogSubscription:
    Description: The name of the subscription filter on the log group.
    Value: !Ref VaultLogSubscription
  AlarmTopicArn:
    Description: Subscribe your pager to it.
    Value: !Ref AlarmTopic
