"""The words in a column's name that say what it is for, in English and Chinese."""

import re


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})s?(?![a-z])|{chinese}")


TEXT = _words(
    "text|content|comment|post|message|body|tweet|prompt|completion|response|sentence|test case|"
    "token",
    "文本|内容|內容|评论|評論|正文|帖子|消息|留言|句子",
)
CONTEXT = _words(
    "context|parent|thread|history|conversation|before|previous|prev|earlier|preceding|reply to",
    "上文|上下文|前文|对话|對話",
)
ID = _words("id|uuid|key|no|number", "编号|編號|序号|序號")
OTHERS_ID = _words("user|author|parent|ref|thread|templ|template|account", "用户|用戶|作者")
ABOUT = _words("user|author|account|note|edit|title", "用户|用戶|作者|备注|備註")
KEY = _words("gold|golden|final|answer|truth|true|expected|correct", "答案|标准|最终|最終|正确")
LABEL = _words(
    "label|decision|verdict|rating|action", "标签|標籤|结果|結果|结论|判定|标注|處理|处理"
)
CLASS = _words("class|category|categories|toxic|severity", "类别|類別|分类|分類")
HARM = _words(
    "tox(?:ic|icity)?|obscen[a-z]+|threat[a-z]*|insult[a-z]*|hate[a-z]*|spam|scam|fraud|abus[a-z]+|"
    "harass[a-z]*|bully[a-z]*|sexual|sexis[mt]|racis[mt]|violen[a-z]+|offensive|profan[a-z]+|harm|"
    "harmful|attack|misinformation|nsfw|unsafe|jailbreak[a-z]*",
    "辱骂|辱罵|威胁|威脅|色情|暴力|仇恨|歧视|歧視|广告|廣告|诈骗|詐騙|骚扰|騷擾",
)
TALLY = _words("maj|majority|count|agreement|mean|avg|consensus|sum|total", "多数|一致|数量")
SCORE = _words("score|prob|proba|probability|p", "分数|分數|得分|概率")
PERSON = _words(
    "annotator|annotation|rater|reviewer|moderator|mod|worker|coder|labell?er|human|judge|who",
    "标注员|标注者|标注人|標註員|审核员|审核人|審核員|人工",
)
MODEL = _words(
    "(?:chat)?gpt|claude|llama|gemini|gemma|mistral|qwen|deepseek|bert|model|llm|ai|pred|"
    "prediction|predicted|classifier|perspective|detoxify|^bot",
    "模型|机器|機器|预测",
)
REASON = _words("reason|reasoning|rationale|explanation|justification|why", "理由|原因|解释|说明")
DECIDED = _words(
    "decided|decision|reviewed|review|actioned|action|moderated|resolved|closed|handled|rated",
    "审核|審核|处理|處理",
)
TIME = _words("date|time|timestamp|datetime|ts|when|day|at|on", "时间|時間|日期")
POSTED = _words("posted|created|published|reported|sent|joined|birth", "发布|發布|创建|举报")
GROUP = _words(
    "vendor|team|bpo|supplier|partner|outsourcer|site|^group$", "团队|團隊|供应商|供應商"
)
CONFIDENCE = _words("confidence|conf|certainty", "置信度|信心")
