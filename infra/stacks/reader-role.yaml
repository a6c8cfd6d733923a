AWSTemplateFormatVersion: "2010-09-09"
Description: >-
  A role that lets leasewatch's audit, explain and holders read this account, in every Region. It changes nothing and
  reads no secret value. Deploy it in one Region of each account.

Parameters:
  TrustedPrincipalArns:
    Type: CommaDelimitedList
    Description: The roles or users that may assume it, such as arn:aws:iam::111122223333:role/security.
    AllowedPattern: "arn:[\\w-]+:iam::\\d{12}:(root|(role|user)/[\\w+=,.@/-]+)"
  RoleName:
    Type: String
    Default: leasewatch-reader
    Description: What to pass as --assume-role. Use the same name in every account.
    AllowedPattern: "[\\w+=,.@-]{1,64}"
  StackName:
    Type: String
    Default: leasewatch
    Description: The name of this account's leasewatch stacks, if it has any. The role may run their audit function.
    AllowedPattern: "[A-Za-z][A-Za-z0-9-]*"
  PermissionsBoundaryArn:
    Type: String
    Default: ""
    Description: A permissions boundary for the role, if your account requires one.

Conditions:
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundaryArn, ""]]

Resources:
  ReaderRole:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Ref RoleName
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundaryArn, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: sts:AssumeRole, Principal: {AWS: !Ref TrustedPrincipalArns}}]
      Policies:
        - PolicyName: read
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - ecs:ListClusters
                  - ecs:ListTasks
                  - ecs:DescribeTasks
                  - ecs:DescribeServices
                  - ecs:DescribeTaskDefinition
                  - ecs:DescribeContainerInstances
                  - ecs:GetTaskProtection
                  - secretsmanager:DescribeSecret
                  - secretsmanager:ListSecretVersionIds
                  - ssm:DescribeParameters
                  - ecr:DescribeImages
                  - ecr:BatchGetImage
                  - ecr:DescribePullThroughCacheRules
                  - elasticloadbalancing:DescribeTargetHealth
                  - vpc-lattice:ListTargets
                  - iam:GetRole
                Resource: "*"
              # The stack's table has lease ids, and an id is enough to end a lease. So the role asks the function.
              - Effect: Allow
                Action: cloudformation:DescribeStacks
                Resource: !Sub arn:${AWS::Partition}:cloudformation:*:${AWS::AccountId}:stack/${StackName}/*
              - Effect: Allow
                Action: lambda:InvokeFunction
                Resource: !Sub arn:${AWS::Partition}:lambda:*:${AWS::AccountId}:function:${StackName}-AuditFunction*

Outputs:
  RoleName:
    Description: Pass this as --assume-role.
    Value: !Ref ReaderRole
