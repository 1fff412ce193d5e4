# LiteLLM's proxy with the guardrail of presidio-ko.
#
#   pip install '.[litellm]' 'litellm[proxy]'
#   OPENAI_API_KEY=... LITELLM_MASTER_KEY=sk-... litellm --config examples/litellm.yaml
model_list:
  - model_name: assistant
    litellm_params: {model: openai/gpt-5-mini, api_key: os.environ/OPENAI_API_KEY}

guardrails:
  - guardrail_name: korean-pii
    litellm_params:
      guardrail: presidio_ko.integrations.litellm.AnonymizingGuardrail
      mode: [pre_call, post_call]
      default_on: true
      presidio_ko: {policy: chat}
